"""The HTTP server behind `yaosc serve`: aiohttp in front, and Django on thread pools behind it.

All waiting for a client happens on the event loop, so a slow client or an open stream never holds a thread. Start
reading at `serving.Server.handle`, which takes a request through the other modules:

    connections   accepts sockets, and closes idle ones
    bridge        turns an aiohttp request into a WSGI environ, and calls Django
    visitors      finds out who sent the request
    bodies        receives its body
    scheduling    chooses its thread pool, from those that `pools` implements
    streams       sends server-sent events, once the view in `pulse` has let the user in
"""
