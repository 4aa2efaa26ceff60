package patch

// Install lets the benchmark of a whole load, which imports gamedata, use the same game.
var Install = install
