//go:build !wasm

package plugin

import "unsafe"

// These let a plug-in compile for any machine, so that editors and go vet work as usual.

const outside = "plugin: this works only inside Gantry; build with GOOS=wasip1 GOARCH=wasm"

var _ = []any{describe, create, call, tick} // only WebAssembly exports them

// refuse is a variable, or linters would take the code after any input for unreachable.
var refuse = func() int32 { panic(outside) }

func hostInput(unsafe.Pointer, int32) int32 { return refuse() }

func hostReply(string)                                         { panic(outside) }
func hostLog(int32, string)                                    { panic(outside) }
func hostActivate(int32)                                       { panic(outside) }
func hostDestroy(int32)                                        { panic(outside) }
func hostSendEvent(int32, string)                              { panic(outside) }
func hostAttribute(int32, string, string, string, string)      { panic(outside) }
func hostEventActive(int32, int32) int32                       { panic(outside) }
func hostMeasure(int32, int32) float64                         { panic(outside) }
func hostCurve(int32, int32, float64) float64                  { panic(outside) }
func hostTransform(int32, string, int32, unsafe.Pointer) int32 { panic(outside) }
func hostTap(int32, string) int32                              { panic(outside) }
func hostFlow(int32, int32, int32, float64) float64            { panic(outside) }
func hostPropellant(int32, string, float64) int32              { panic(outside) }
func hostTake(int32, float64) float64                          { panic(outside) }
func hostNozzles(int32, string)                                { panic(outside) }
func hostFile(int32, string, string) int32                     { panic(outside) }
func hostSetting(string) int32                                 { panic(outside) }
func hostSetSetting(string, string, string) int32              { panic(outside) }
