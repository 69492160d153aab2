import { app, Menu, type ContextMenuParams, type MenuItemConstructorOptions } from 'electron'

export function installMenu(): void {
  const forDevelopers: MenuItemConstructorOptions[] = app.isPackaged ? [] : [{ role: 'toggleDevTools' }]
  const template: MenuItemConstructorOptions[] = [
    { role: 'fileMenu' },
    // On macOS the keys for copy and paste work only through this menu.
    { role: 'editMenu' },
    {
      label: 'View',
      submenu: [
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { type: 'separator' },
        { role: 'togglefullscreen' },
        { role: 'reload' },
        ...forDevelopers,
      ],
    },
    { role: 'windowMenu' },
  ]
  if (process.platform === 'darwin') template.unshift({ role: 'appMenu' })
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
}

/** Electron has no right-click menu of its own, and that is how many people paste an invite. */
export function showTextMenu({ isEditable, selectionText }: ContextMenuParams): void {
  if (!isEditable && selectionText === '') return
  const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const)
  Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup()
}
