"""The robot that every game has. It thinks ahead by playing the rules again."""
