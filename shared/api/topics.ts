export const topicsContract = {}
