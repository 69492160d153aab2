export const crawlSchema = ''
