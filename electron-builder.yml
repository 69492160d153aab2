appId: app.shelfmate.desktop
productName: Shelfmate
artifactName: shelfmate-${version}-${os}-${arch}.${ext}
directories:
  buildResources: resources
  output: dist
icon: resources/icon.png
files:
  - out/main
  - out/preload
  - out/renderer
  - resources/*.png
  - resources/demo
  - LICENSE
  # SQLite's sources, which the prebuilt binding makes needless.
  - '!**/node_modules/better-sqlite3/{deps,src}'
  # HyperDHT's builds for phones and for the Bare runtime.
  - '!**/node_modules/*/prebuilds/{android,ios}-*'
  - '!**/node_modules/*/prebuilds/*/*.bare'
# The native modules ship Node-API builds, which serve Electron as they are.
npmRebuild: false
asar: true
asarUnpack:
  - '**/*.node'
  # It starts threads of its own, from its path on the disk.
  - '**/node_modules/@img/sharp-wasm32/**'
publish: null
protocols:
  - name: Shelfmate link
    schemes: [shelfmate]
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  # Fuses break Electron's signature, without which Apple silicon runs nothing, and a pull request's build is not signed.
  resetAdHocDarwinSignature: true
toolsets:
  # The default one needs libfuse2, which current systems lack, and starts the app with --no-sandbox.
  appimage: 1.0.3
linux:
  target: [AppImage, deb]
  category: Network;FileTransfer;P2P
  maintainer: Shelfmate contributors
  synopsis: Share files with your circle, peer to peer
  syncDesktopName: true
mac:
  target: [dmg]
  category: public.app-category.utilities
  # An ad hoc signature, which needs no certificate.
  identity: '-'
  hardenedRuntime: false
  extendInfo:
    LSEnvironment:
      UV_THREADPOOL_SIZE: '32'
    NSLocalNetworkUsageDescription: Shelfmate finds the members of your circles on this network and shares files with them.
win:
  target: [nsis]
nsis:
  oneClick: true
  perMachine: false
  deleteAppDataOnUninstall: false
