package plugin

import "unsafe"

// This file is the plug-in's side of docs/plugin-abi.md.

const abiVersion = "1"

// frame is what Gantry writes before each call.
var frame struct {
	dt      float64
	flight  Flight
	count   int32
	current int32 // the slot that is running, for Gantry to name if it fails
	_       [8]byte
	slots   [4096]int32
}

// record is the start of each module, which both sides read and write.
type record struct {
	force, torque                     Vec
	heat, thrust, fullThrust          float64
	temperature, skin, maxTemperature float64
	active, lit                       bool
	_                                 [30]byte
}

// The hooks of gantry_call.
const (
	hookLoad = iota + 1
	hookStart
	hookLayout
	hookEvent
	hookChange
	hookText
	hookSave
	hookDestroy
	hookBurn
	hookFree
)

// The arguments and results of host functions.
const (
	phaseUpdate, phaseFixed = 1, 2

	measureMass, measureClearance, measureRandom = 0, 1, 2

	flowRequest, flowOffer, flowAvailable, flowCapacity, flowDensity = 0, 1, 2, 3, 4

	fileRead, fileWrite, fileAppend, fileRemove, fileList = 0, 1, 2, 3, 4

	statusMissing = -1
)

type (
	updater       interface{ Update(dt float64) }
	activeUpdater interface{ OnUpdate(dt float64) }
	stepper       interface{ FixedUpdate(dt float64) }
	activeStepper interface{ OnFixedUpdate(dt float64) }
	burner        interface{ Burn(dt float64) }
	saver         interface{ OnSave(*Node) }
)

// instance is a module with the hooks of a tick looked up.
type instance struct {
	*Base
	kind     *kind
	module   Module
	update   updater
	onUpdate activeUpdater
	fixed    stepper
	onFixed  activeStepper
	burn     burner
}

// instances are by slot. Holding them here also keeps their addresses valid.
var instances []instance

func bind(k *kind, m Module, slot int32) instance {
	in := instance{Base: m.base(), kind: k, module: m}
	in.slot = slot
	in.update, _ = m.(updater)
	in.onUpdate, _ = m.(activeUpdater)
	in.fixed, _ = m.(stepper)
	in.onFixed, _ = m.(activeStepper)
	in.burn, _ = m.(burner)
	if h, ok := m.(interface{ OnAwake() }); ok {
		h.OnAwake()
	}
	return in
}

func describe() unsafe.Pointer {
	var m manifest
	m.value("abi", abiVersion)
	for _, k := range kinds {
		m.node("MODULE", func() { m.module(k) })
	}
	hostReply(m.String())
	return unsafe.Pointer(&frame)
}

func create(kind, slot int32) unsafe.Pointer {
	for int(slot) >= len(instances) {
		instances = append(instances, instance{})
	}
	instances[slot] = bind(kinds[kind], kinds[kind].make(), slot)
	return unsafe.Pointer(instances[slot].Base)
}

func tick(phases int32) {
	dt, slots := frame.dt, frame.slots[:frame.count]
	for i := 0; i < len(slots) && phases&phaseUpdate != 0; i++ {
		in := &instances[slots[i]]
		if frame.current = slots[i]; in.update != nil {
			in.update.Update(dt)
		}
		if in.onUpdate != nil && in.record.active {
			in.onUpdate.OnUpdate(dt)
		}
	}
	for i := 0; i < len(slots) && phases&phaseFixed != 0; i++ {
		in := &instances[slots[i]]
		if frame.current = slots[i]; in.fixed != nil {
			in.fixed.FixedUpdate(dt)
		}
		if in.onFixed != nil && in.record.active {
			in.onFixed.OnFixedUpdate(dt)
		}
		if in.burn != nil {
			in.burn.Burn(dt)
		}
	}
}

func call(hook, slot, arg int32) (failed int32) {
	in := &instances[slot]
	switch hook {
	case hookLoad:
		return in.load()
	case hookStart:
		if h, ok := in.module.(interface{ OnStart(StartState) }); ok {
			h.OnStart(StartState(arg))
		}
	case hookLayout:
		if h, ok := in.module.(interface{ OnLayout() }); ok {
			h.OnLayout()
		}
	case hookEvent:
		in.events[arg].run()
	case hookChange:
		if h, ok := in.module.(interface{ OnChange(string) }); ok {
			h.OnChange(in.kind.fields[arg].name)
		}
	case hookText:
		*(*string)(unsafe.Add(unsafe.Pointer(in.Base), in.kind.fields[arg].offset)) = asText(input())
	case hookSave:
		var n Node
		in.module.(saver).OnSave(&n)
		hostReply(asText(n.encode(nil)))
	case hookDestroy:
		if h, ok := in.module.(interface{ OnDestroy() }); ok {
			h.OnDestroy()
		}
	case hookBurn:
		in.burn.Burn(frame.dt)
	case hookFree:
		*in = instance{}
	}
	return 0
}

func (in *instance) load() (failed int32) {
	h, ok := in.module.(interface{ OnLoad(*Node) error })
	if !ok {
		return 0
	}
	n := &Node{Name: "MODULE"}
	n.decode(asText(input()))
	if err := h.OnLoad(n); err != nil {
		hostReply(err.Error())
		return 1
	}
	return 0
}
