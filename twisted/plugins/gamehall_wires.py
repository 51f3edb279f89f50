from gamehall.wires.bazaar import BazaarWire

bazaar = BazaarWire
