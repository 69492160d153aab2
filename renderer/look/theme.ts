import { createTheme, type CSSVariablesResolver } from '@mantine/core'

export const theme = createTheme({
  fontFamily: 'Figtree, system-ui, sans-serif',
  headings: {
    fontFamily: 'Fraunces, Georgia, serif',
    fontWeight: '600',
    sizes: { h1: { fontSize: '1.9rem', lineHeight: '1.2' }, h2: { fontSize: '1.2rem' } },
  },
  fontSizes: { xs: '0.8125rem', sm: '0.9063rem' },
  primaryColor: 'clay',
  primaryShade: 7,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  white: '#fffdf8',
  black: '#24302d',
  colors: {
    clay: [
      '#fdf1ea',
      '#f9e0d3',
      '#f5c3ab',
      '#f2a184',
      '#e5825c',
      '#d86a43',
      '#c85833',
      '#b54726',
      '#9c3a1e',
      '#7f2f19',
    ],
    gray: [
      '#f7f2e8',
      '#f1eadc',
      '#e6ddcc',
      '#dcd2be',
      '#cdc2ac',
      '#a39b89',
      '#625f55',
      '#4e4c44',
      '#393a34',
      '#24302d',
    ],
    dark: [
      '#ece6d9',
      '#c9cbc1',
      '#a3ada6',
      '#74807a',
      '#3b4946',
      '#2e3a38',
      '#25302e',
      '#1d2625',
      '#151c1b',
      '#0e1413',
    ],
  },
  components: {
    Text: { defaultProps: { size: 'sm' } },
    Badge: { defaultProps: { variant: 'default', tt: 'none' } },
    Modal: {
      defaultProps: {
        // Not centred, or a dialog that grows would move its fields.
        yOffset: '7dvh',
        xOffset: 'min(5vw, 10px)',
        radius: 'lg',
        padding: 'min(1.25rem, 4vw)',
        closeButtonProps: { 'aria-label': 'Close' },
        overlayProps: { color: '#0e1413', backgroundOpacity: 0.6 },
        // Mantine's <header> would be a second banner landmark.
        attributes: { header: { role: 'presentation' } },
      },
    },
    Menu: { defaultProps: { shadow: 'md', withInitialFocusPlaceholder: false } },
    Notification: { defaultProps: { withBorder: true, closeButtonProps: { 'aria-label': 'Dismiss' } } },
  },
})

const textColors = {
  '--mantine-color-dimmed': 'var(--faint)',
  '--mantine-color-placeholder': 'var(--faint)',
  '--mantine-color-anchor': 'var(--accent)',
  '--mantine-color-error': 'var(--bad)',
}

export const cssVariablesResolver: CSSVariablesResolver = () => ({
  variables: {},
  light: textColors,
  dark: textColors,
})
