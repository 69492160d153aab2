/** A ref for what comes in place of the control that had the keyboard, so that the keyboard goes on from there. */
export function focusIfLost(element: HTMLElement | null): void {
  if (document.activeElement === document.body) element?.focus({ preventScroll: true })
}
