"""A slow link on one host, with no need for netem: what is sent to 10.9.0.2 comes back from it, paced and delayed.

usage: slow_link.py BITS_PER_SECOND ROUND_TRIP_SECONDS
"""
import collections
import fcntl
import os
import select
import struct
import subprocess
import sys
from time import monotonic

TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x1, 0x1000
rate, round_trip = map(float, sys.argv[1:])

tun = os.open('/dev/net/tun', os.O_RDWR)
fcntl.ioctl(tun, TUNSETIFF, struct.pack('16sH', b'slow0', IFF_TUN | IFF_NO_PI))
subprocess.run('ip address add 10.9.0.1/24 dev slow0 && ip link set slow0 txqueuelen 10000 up', shell=True, check=True)
print('ready', flush=True)

# By direction, which the order of the two ports tells apart.
queues = [collections.deque(), collections.deque()]
free_at = [0.0, 0.0]
while True:
    now = monotonic()
    for queue in queues:
        while queue and queue[0][0] <= now:
            os.write(tun, queue.popleft()[1])
    wait = min((queue[0][0] - now for queue in queues if queue), default=1)
    if not select.select([tun], [], [], max(wait, 0))[0]:
        continue
    packet = os.read(tun, 2048)
    now = monotonic()
    way = int(packet[20:22] < packet[22:24])
    # As a router would, it buffers one round trip's worth and drops the rest.
    if packet[0] != 0x45 or free_at[way] - now > round_trip:
        continue
    free_at[way] = max(free_at[way], now) + len(packet) * 8 / rate
    # Swapping the two addresses leaves every checksum as it was.
    queues[way].append((free_at[way] + round_trip / 2, packet[:12] + packet[16:20] + packet[12:16] + packet[20:]))
