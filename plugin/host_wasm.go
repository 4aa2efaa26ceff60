package plugin

import "unsafe"

//go:wasmexport gantry_describe
func exportDescribe() unsafe.Pointer { return describe() }

//go:wasmexport gantry_create
func exportCreate(kind, slot int32) unsafe.Pointer { return create(kind, slot) }

//go:wasmexport gantry_call
func exportCall(hook, slot, arg int32) int32 { return call(hook, slot, arg) }

//go:wasmexport gantry_tick
func exportTick(phases int32) { tick(phases) }

//go:wasmimport gantry input
//go:noescape
func hostInput(into unsafe.Pointer, size int32) int32

//go:wasmimport gantry reply
//go:noescape
func hostReply(data string)

//go:wasmimport gantry log
//go:noescape
func hostLog(slot int32, line string)

//go:wasmimport gantry activate
//go:noescape
func hostActivate(slot int32)

//go:wasmimport gantry destroy
//go:noescape
func hostDestroy(slot int32)

//go:wasmimport gantry send_event
//go:noescape
func hostSendEvent(slot int32, name string)

//go:wasmimport gantry attribute
//go:noescape
func hostAttribute(slot int32, kind, name, key, text string)

//go:wasmimport gantry event_active
//go:noescape
func hostEventActive(slot, event int32) int32

//go:wasmimport gantry measure
//go:noescape
func hostMeasure(slot, what int32) float64

//go:wasmimport gantry curve
//go:noescape
func hostCurve(slot, field int32, x float64) float64

//go:wasmimport gantry transform
//go:noescape
func hostTransform(slot int32, name string, index int32, into unsafe.Pointer) int32

//go:wasmimport gantry tap
//go:noescape
func hostTap(slot int32, resource string) int32

//go:wasmimport gantry flow
//go:noescape
func hostFlow(slot, tap, what int32, amount float64) float64

//go:wasmimport gantry propellant
//go:noescape
func hostPropellant(slot int32, resource string, rate float64) int32

//go:wasmimport gantry take
//go:noescape
func hostTake(slot int32, amount float64) float64

//go:wasmimport gantry nozzles
//go:noescape
func hostNozzles(slot int32, transform string)

//go:wasmimport gantry file
//go:noescape
func hostFile(what int32, name, data string) int32

//go:wasmimport gantry setting
//go:noescape
func hostSetting(key string) int32

//go:wasmimport gantry set_setting
//go:noescape
func hostSetSetting(key, kind, text string) int32
