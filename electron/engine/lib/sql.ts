/** Sets each column to the parameter of its own name, in the row whose number is `@number`. */
export function updateOf(table: string, changes: object): string {
  const columns = Object.keys(changes).map((column) => `${column} = @${column}`)
  return `UPDATE ${table} SET ${columns.join(', ')} WHERE number = @number`
}

/** Fills each column from the parameter of its own name. */
export function insertOf(table: string, row: object): string {
  const columns = Object.keys(row)
  return `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map((column) => `@${column}`).join()})`
}
