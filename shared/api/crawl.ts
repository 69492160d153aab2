export const crawlContract = {}
