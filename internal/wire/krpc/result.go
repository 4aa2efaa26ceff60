package krpc

// Error is a call's or a request's failure. Service and Name, if set, name the exception to raise.
type Error struct{ Service, Name, Description, Stack string }

func (e *Error) Error() string { return e.Description }

// Append adds the message.
func (e *Error) Append(b []byte) []byte {
	return appendText(appendText(appendText(appendText(b, 1, e.Service), 2, e.Name), 3, e.Description), 4, e.Stack)
}

func failure(b []byte) (*Error, error) {
	e := new(Error)
	f := Read(b)
	for f.Next() {
		switch {
		case f.IsBytes(1):
			e.Service = string(f.Bytes)
		case f.IsBytes(2):
			e.Name = string(f.Bytes)
		case f.IsBytes(3):
			e.Description = string(f.Bytes)
		}
	}
	return e, f.Err
}

// Result is a ProcedureResult.
type Result struct {
	Error *Error
	Value []byte
	Null  bool
}

// Append adds the message.
func (r Result) Append(b []byte) []byte {
	if r.Error != nil {
		return AppendFailure(b, r.Error)
	}
	return appendFlag(appendText(b, 2, r.Value), 3, r.Null)
}

// Unmarshal decodes the message.
func (r *Result) Unmarshal(b []byte) error {
	*r = Result{}
	f := Read(b)
	for f.Next() {
		switch {
		case f.IsBytes(1):
			r.Error, f.Err = failure(f.Bytes)
		case f.IsBytes(2):
			r.Value = f.Bytes
		case f.IsVarint(3):
			r.Null = f.Uint != 0
		}
	}
	return f.Err
}

// AppendFailure adds to a Response the error of the whole request.
func AppendFailure(b []byte, e *Error) []byte {
	b, mark := Begin(b, 1)
	return End(e.Append(b), mark)
}

// AppendResult adds one call's result to a Response.
func AppendResult(b []byte, r Result) []byte {
	b, mark := Begin(b, 2)
	return End(r.Append(b), mark)
}

// Response answers a Request.
type Response struct {
	Error   *Error
	Results []Result
}

// Unmarshal decodes the message, and reuses r's list.
func (r *Response) Unmarshal(b []byte) error {
	*r = Response{Results: r.Results[:0]}
	f := Read(b)
	for f.Next() {
		switch {
		case f.IsBytes(1):
			r.Error, f.Err = failure(f.Bytes)
		case f.IsBytes(2):
			var result Result
			f.Err = result.Unmarshal(f.Bytes)
			r.Results = append(r.Results, result)
		}
	}
	return f.Err
}

// Update is one stream's part of a StreamUpdate.
type Update struct {
	ID uint64
	Result
}

// AppendUpdate adds one stream's result to a StreamUpdate.
func AppendUpdate(b []byte, id uint64, r Result) []byte {
	b, mark := Begin(b, 1)
	return End(AppendResult(appendUint(b, 1, id), r), mark)
}

// Updates adds the parts of a StreamUpdate to a list.
func Updates(list []Update, b []byte) ([]Update, error) {
	f := Read(b)
	for f.Next() {
		if !f.IsBytes(1) {
			continue
		}
		var u Update
		g := Read(f.Bytes)
		for g.Next() {
			switch {
			case g.IsVarint(1):
				u.ID = g.Uint
			case g.IsBytes(2):
				g.Err = u.Unmarshal(g.Bytes)
			}
		}
		list, f.Err = append(list, u), g.Err
	}
	return list, f.Err
}
