"""The server, for `twistd -y tac/gamehall.tac`.

Its flags are those of `twistd gamehall`, and come from the environment:

    GAMEHALL_FLAGS="--listen 2000 --pace 1" twistd -ny tac/gamehall.tac
"""

from twisted.application.service import Application

from gamehall.server import service

application = Application("gamehall")
service().setServiceParent(application)
