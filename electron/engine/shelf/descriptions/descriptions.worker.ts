export { excerpts } from './excerpts.ts'
export { rank } from './ranking.ts'
export { findUnread, forgetOld, noteCrash, retryFailed, store } from './writing.ts'
