/** The page or section at which each document was left. It is never stored, since a preview leaves no history. */
export const lastPlaces = new Map<string, number>()
