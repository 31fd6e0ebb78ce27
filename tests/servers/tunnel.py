"""A proxy on loopback that knows only CONNECT: tunnel.py PORT_FILE LOG_FILE [CERTIFICATE KEY].

The log gets each request's head. The proxy connects only to 127.0.0.1, and answers 502 if it cannot. While a file
`refuse` is in its current folder, it answers with the status in that file. With a certificate it speaks TLS itself.
"""

import asyncio
import contextlib
import pathlib
import ssl
import sys


async def relay(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while piece := await reader.read(65536):
            writer.write(piece)
            await writer.drain()


def refuse(writer, status):
    writer.write(f"HTTP/1.1 {status} No\r\nContent-Length: 11\r\n\r\nfrom proxy\n".encode())
    writer.close()


async def serve(reader, writer):
    head = await reader.readuntil(b"\r\n\r\n")
    with open(sys.argv[2], "ab") as log:
        log.write(head)
    refusal = pathlib.Path("refuse")
    if refusal.exists():
        return refuse(writer, int(refusal.read_text()))
    try:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(head.split()[1].split(b":")[-1]))
    except OSError:
        return refuse(writer, 502)
    writer.write(b"HTTP/1.1 200 Connected\r\n\r\n")
    await asyncio.gather(relay(reader, far_writer), relay(far_reader, writer))


async def main():
    tls = None
    if sys.argv[3:]:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*sys.argv[3:])
    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls)
    pathlib.Path(sys.argv[1]).write_text(str(server.sockets[0].getsockname()[1]))
    await server.serve_forever()


asyncio.run(main())
