import { create } from 'zustand'

/** Whether the viewer goes on to the next picture by itself. */
export const useSlideshow = create<{ isOn: boolean }>(() => ({ isOn: false }))
