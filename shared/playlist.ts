/** An M3U playlist of one stream. A line break in the name would add a line of a member's choosing. */
export function playlistOf(address: string, name: string): string {
  return `#EXTM3U\n#EXTINF:-1,${name.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')}\n${address}\n`
}
