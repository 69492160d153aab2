export const publishedContract = {}
