import { spawnSync } from 'node:child_process'

/** Runs this command again with `--enclosed`, in a network namespace of its own, so that no contender can reach anything. */
export function rerunEnclosed(): void {
  const enclose = [process.getuid?.() === 0 ? '-n' : '-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', '-']
  process.exitCode =
    spawnSync('unshare', [...enclose, ...process.argv, '--enclosed'], { stdio: 'inherit' }).status ?? 1
}
