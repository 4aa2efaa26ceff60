version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, gocritic, misspell, revive, unconvert]
  settings:
    # depguard sees only packages; this keeps the core from math/rand's global source.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^rand\.(N|(Int|Uint)(32|64)?N?|(Exp|Norm)?Float(32|64)|Perm|Shuffle)$
          msg: the core has no unseeded randomness
    # Imports point one way: cmd → link → host → sim → cfg. Tests may load content and start a host.
    depguard:
      rules:
        public:
          files: ["**/cfg/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/gantry-sim/gantry/internal/suggest]
          deny:
            - { pkg: github.com/gantry-sim/gantry/, desc: cfg lies under everything else }
        bot-and-plugin:
          files: ["**/bot/*.go", "**/plugin/**", "!$test"]
          deny:
            - { pkg: github.com/gantry-sim/gantry/internal/sim, desc: users' programs must not pull in the simulator }
            - { pkg: github.com/gantry-sim/gantry/internal/host, desc: users' programs must not pull in the simulator }
        arena-rules:
          files: ["**/internal/arena/game/*.go", "!$test"]
          deny:
            - { pkg: os, desc: the rules do no I/O }
            - { pkg: net, desc: the rules do no I/O }
            - { pkg: time, desc: the rules have no clock }
        sim:
          files: ["**/internal/sim/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/gantry-sim/gantry/cfg
            - github.com/gantry-sim/gantry/internal/sim
            - github.com/gantry-sim/gantry/internal/suggest
            - math/rand/v2
          deny:
            - { pkg: github.com/gantry-sim/gantry/, desc: the core imports only cfg }
            - { pkg: os, desc: the core does no I/O }
            - { pkg: net, desc: the core does no I/O }
            - { pkg: log, desc: the core does no I/O }
            - { pkg: syscall, desc: the core does no I/O }
            - { pkg: time, desc: the core has no clock }
            - { pkg: crypto/rand, desc: the core has no unseeded randomness }
            - { pkg: math/rand, desc: use a seeded generator from math/rand/v2 }
        host:
          files: ["**/internal/host/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gantry-sim/gantry/cfg
            - github.com/gantry-sim/gantry/internal/monitor
            - github.com/gantry-sim/gantry/internal/sim
          deny:
            - { pkg: github.com/gantry-sim/gantry/, desc: the host imports only the core }
        above-host:
          files: ["**/internal/host/desk/*.go", "**/internal/host/director/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gantry-sim/gantry/internal/host$
            - github.com/gantry-sim/gantry/internal/sim
            - github.com/gantry-sim/gantry/internal/figure
            - github.com/gantry-sim/gantry/internal/ig$
            - github.com/gantry-sim/gantry/internal/jsonapi
            - github.com/gantry-sim/gantry/internal/monitor
            - github.com/gantry-sim/gantry/internal/settings
          deny:
            - { pkg: github.com/gantry-sim/gantry/, desc: links build on these; they know no link }
        # These two drive the kRPC link, and so lie between it and cmd.
        above-krpc-link:
          files: ["**/internal/host/lockstep/*.go", "**/internal/host/script/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gantry-sim/gantry/internal/host$
            - github.com/gantry-sim/gantry/internal/host/lockstep
            - github.com/gantry-sim/gantry/internal/link/krpc
            - github.com/gantry-sim/gantry/internal/krpc
            - github.com/gantry-sim/gantry/internal/wire/krpc
            - github.com/gantry-sim/gantry/internal/flatout
            - github.com/gantry-sim/gantry/internal/sim
          deny:
            - { pkg: github.com/gantry-sim/gantry/, desc: a script reaches the world only over kRPC }
        krpc-services:
          files: ["**/internal/krpc/**", "!**/*test/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gantry-sim/gantry/cfg
            - github.com/gantry-sim/gantry/internal/krpc
            - github.com/gantry-sim/gantry/internal/wire/krpc
            - github.com/gantry-sim/gantry/internal/jsonapi
            - github.com/gantry-sim/gantry/internal/sim
          deny:
            - { pkg: github.com/gantry-sim/gantry/, desc: a service knows the world only through its call }
        sweep:
          files: ["**/internal/sweep/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/gantry-sim/gantry/cfg
            - github.com/gantry-sim/gantry/internal/sweep
            - github.com/gantry-sim/gantry/internal/sim
            - github.com/gantry-sim/gantry/internal/expression
            - github.com/gantry-sim/gantry/internal/flatout
            - github.com/gantry-sim/gantry/internal/gamedata
            - github.com/gantry-sim/gantry/internal/plot
            - github.com/gantry-sim/gantry/internal/record
            - github.com/gantry-sim/gantry/internal/report
            - github.com/gantry-sim/gantry/internal/save
            - github.com/gantry-sim/gantry/internal/suggest
          deny:
            - { pkg: github.com/gantry-sim/gantry/, desc: a sweep flies flat out; cmd hands it a script }
        below-host:
          files: ["**/internal/**", "!**/internal/link/**", "!**/internal/host/**", "!**/*test/*.go", "!**/internal/soak/**", "!$test"]
          deny:
            - { pkg: github.com/gantry-sim/gantry/internal/host, desc: only links and commands use the host }
            - { pkg: github.com/gantry-sim/gantry/internal/link, desc: only commands use links }
        link:
          files: ["**/internal/link/**", "!$test"]
          deny:
            - { pkg: github.com/gantry-sim/gantry/internal/link, desc: what two links share needs a package of its own }
            - { pkg: github.com/gantry-sim/gantry/internal/host/lockstep, desc: it lies above the links }
            - { pkg: github.com/gantry-sim/gantry/internal/host/script, desc: it lies above the links }
            - { pkg: github.com/gantry-sim/gantry/internal/gamedata, desc: a link reaches the world only through the host }
        wire:
          files: ["**/internal/wire/**"]
          list-mode: lax
          allow: [github.com/gantry-sim/gantry/internal/wire, github.com/gantry-sim/gantry/internal/seeded]
          deny:
            - { pkg: github.com/gantry-sim/gantry/, desc: a codec knows only bytes and structs }
        test-helpers:
          files: ["!$test", "!**/*test/*.go", "!**/internal/capture/*.go"]
          deny:
            - { pkg: github.com/gantry-sim/gantry/internal/capture, desc: it is for tests }
            - { pkg: github.com/gantry-sim/gantry/internal/serialport/serialtest, desc: it is for tests }
            - { pkg: github.com/gantry-sim/gantry/internal/host/hosttest, desc: it is for tests }
            - { pkg: github.com/gantry-sim/gantry/internal/krpc/krpctest, desc: it is for tests }
            - { pkg: github.com/gantry-sim/gantry/internal/save/savetest, desc: it is for tests }
            - { pkg: github.com/gantry-sim/gantry/internal/sweep/sweeptest, desc: it is for tests }
            - { pkg: github.com/gantry-sim/gantry/internal/outside, desc: it is for tests }
            - { pkg: github.com/gantry-sim/gantry/internal/seeded, desc: it is for tests }
  exclusions:
    presets: [std-error-handling]
    rules:
      - { linters: [forbidigo], path-except: ^internal/sim/ }

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
