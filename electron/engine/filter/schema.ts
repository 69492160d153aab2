export const filterSchema = ''
