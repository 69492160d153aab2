// As much of Electron as the shell uses. Anything else is absent, and like the real one it refuses most calls before
// it is ready.
import { EventEmitter } from 'node:events'
import { existsSync } from 'node:fs'
import { vi } from 'vitest'

const BEFORE_READY = new Set([
  'on',
  'once',
  'whenReady',
  'quit',
  'exit',
  'getVersion',
  'getAppPath',
  'getPath',
  'setPath',
  'requestSingleInstanceLock',
  'setAsDefaultProtocolClient',
  'setAppUserModelId',
])

export interface MenuItem {
  label?: string
  role?: string
  accelerator?: string
  submenu?: MenuItem[]
  click?: () => void
}

export function fakeElectron({ appDir = '', isFirstInstance = true, isPackaged = true } = {}) {
  const ready = Promise.withResolvers<void>()
  const state = {
    isReady: false,
    exitCode: undefined as number | undefined,
    isOnBattery: false,
    blockers: new Set<number>(),
    paths: {} as Record<string, string>,
    /** Every file that the shell has handed over. */
    files: [] as string[],
    menu: [] as MenuItem[],
    handlers: new Map<string, (event: object, ...args: unknown[]) => unknown>(),
    windows: [] as BrowserWindow[],
    trays: [] as Tray[],
    notifications: [] as Notification[],
    tooEarly: [] as string[],
  }

  function handOver(file: string) {
    if (!existsSync(file)) throw new Error(`${file} does not exist`)
    state.files.push(file)
  }

  class BrowserWindow extends EventEmitter {
    static fromWebContents = (contents: unknown) =>
      state.windows.find(({ webContents }) => webContents === contents) ?? null
    readonly options
    url = ''
    hasFocus = false
    readonly webContents = Object.assign(new EventEmitter(), {
      setWindowOpenHandler: vi.fn(),
      navigationHistory: { goToOffset: vi.fn() },
      isDestroyed: () => this.isDestroyed(),
      send: (channel: string, ...args: unknown[]) => this.toPage.emit(channel, {}, ...args),
    })
    readonly toPage = new EventEmitter()
    readonly setProgressBar = vi.fn()
    readonly show = vi.fn()

    constructor(options: { icon: string; webPreferences: { preload: string } }) {
      super()
      this.options = options
      for (const file of [options.icon, options.webPreferences.preload]) handOver(file)
      state.windows.push(this)
    }

    loadURL = async (url: string) => void (this.url = url)
    isMinimized = () => false
    isFocused = () => this.hasFocus
    isDestroyed = (): boolean => !state.windows.includes(this)

    close() {
      state.windows.splice(state.windows.indexOf(this), 1)
      this.emit('closed')
      if (state.windows.length === 0) app.emit('window-all-closed')
    }
  }

  class Tray extends EventEmitter {
    menu: MenuItem[] = []
    readonly setToolTip = vi.fn()

    constructor(icon: string) {
      super()
      handOver(icon)
      state.trays.push(this)
    }

    setContextMenu = (menu: MenuItem[]) => (this.menu = menu)
    destroy = (): unknown => state.trays.splice(state.trays.indexOf(this), 1)
  }

  class Notification extends EventEmitter {
    static isSupported = () => true
    readonly options

    constructor(options: { title: string; body: string; icon: string }) {
      super()
      this.options = options
      handOver(options.icon)
    }

    show = (): unknown => state.notifications.push(this)
    close = vi.fn()
  }

  const app = Object.assign(new EventEmitter(), {
    isPackaged,
    whenReady: () => ready.promise,
    getVersion: () => '1.2.3',
    getAppPath: () => appDir,
    getPath: (name: string) => state.paths[name],
    setPath(name: string, path: string) {
      if (state.isReady) throw new Error('A path must be set before the app is ready')
      state.paths[name] = path
    },
    requestSingleInstanceLock() {
      if (!state.paths['userData']) throw new Error('The lock is taken in the wrong folder')
      return isFirstInstance
    },
    setAsDefaultProtocolClient: vi.fn(),
    setAppUserModelId: vi.fn(),
    getLoginItemSettings: vi.fn(() => ({ openAtLogin: false, wasOpenedAtLogin: false, launchItems: [] })),
    setLoginItemSettings: vi.fn(),
    exit: (code: number) => (state.exitCode = code),
    quit() {
      const event = new Event('before-quit', { cancelable: true })
      app.emit('before-quit', event)
      if (!event.defaultPrevented) state.exitCode ??= 0
    },
  })

  const parts = {
    app,
    BrowserWindow,
    Tray,
    Notification,
    Menu: {
      buildFromTemplate: (template: MenuItem[]) => template,
      setApplicationMenu: (menu: MenuItem[]) => (state.menu = menu),
    },
    dialog: { showErrorBox: vi.fn(), showMessageBox: vi.fn(), showOpenDialog: vi.fn() },
    ipcMain: { handle: state.handlers.set.bind(state.handlers) },
    nativeTheme: { shouldUseDarkColors: false },
    powerMonitor: { isOnBatteryPower: () => state.isOnBattery },
    powerSaveBlocker: {
      start: () => state.blockers.add(state.blockers.size).size - 1,
      stop: (id: number) => state.blockers.delete(id),
    },
    session: {
      defaultSession: {
        setPermissionRequestHandler: vi.fn(),
        setPermissionCheckHandler: vi.fn(),
        setSpellCheckerLanguages: vi.fn(),
      },
    },
    shell: { openExternal: vi.fn(), openPath: vi.fn(async (_path: string) => ''), showItemInFolder: vi.fn() },
  }

  function demandReady(call: string) {
    if (state.isReady) return
    state.tooEarly.push(call)
    throw new Error(`${call} was used before the app was ready`)
  }

  const guarded = Object.entries(parts).map(([name, part]) => [
    name,
    new Proxy(part, {
      construct: (target, args) => (demandReady(name), Reflect.construct(target as typeof Tray, args)),
      get(target, key: string) {
        const value = Reflect.get(target, key)
        if (part !== app || (typeof value === 'function' && !BEFORE_READY.has(key)))
          demandReady(`${name}.${key}`)
        return part === app && typeof value === 'function' ? value.bind(app) : value
      },
    }),
  ])

  return Object.assign(state, parts, {
    /** What `import ... from 'electron'` gives. */
    module: Object.fromEntries(guarded) as typeof parts,
    becomeReady() {
      state.isReady = true
      ready.resolve()
    },
  })
}

export type FakeElectron = ReturnType<typeof fakeElectron>
