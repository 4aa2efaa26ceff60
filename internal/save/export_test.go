package save

// WriteThrough is Write with a writer of the test's in front of the file.
var WriteThrough = (*Save).write
