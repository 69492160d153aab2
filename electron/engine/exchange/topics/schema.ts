export const publishedSchema = ''
