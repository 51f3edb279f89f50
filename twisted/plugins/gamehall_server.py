from twisted.application.service import ServiceMaker

gamehall = ServiceMaker(
    "gamehall", "gamehall.server", "A server for turn-based table games.", "gamehall"
)
