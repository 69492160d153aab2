import { useEffect, useState } from 'react'

const REST_MS = 90

/** False from a jump of over a screenful, as when the scrollbar is dragged, until the view has rested for a moment. */
export function useSettled(firstLine: number, linesInView: number): boolean {
  const [last, setLast] = useState({ firstLine, isSettled: true })
  if (last.firstLine !== firstLine)
    setLast({ firstLine, isSettled: Math.abs(firstLine - last.firstLine) <= linesInView })
  useEffect(() => {
    if (last.isSettled) return undefined
    const timer = setTimeout(() => setLast({ ...last, isSettled: true }), REST_MS)
    return () => clearTimeout(timer)
  }, [last])
  return last.isSettled
}
