package script

import (
	"fmt"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// shimNotice is how long the shim has to end a script: all of the grace, since ask is final.
const shimNotice = grace

// family is a process and all that it starts: a job, which Windows ends when Gantry does.
type family struct{ job windows.Handle }

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// startFamily holds the process until it is in the job, since launchers such as py.exe start their
// child at once.
func startFamily(c *exec.Cmd) (family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return family{}, fmt.Errorf("making a job: %w", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		c.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP}
		err = c.Start()
	}
	if err == nil {
		if err = enrol(job, c.Process.Pid); err != nil {
			_, _ = c.Process.Kill(), c.Wait() // it has run nothing
		}
	}
	if err != nil {
		_ = windows.CloseHandle(job)
	}
	return family{job}, err
}

func enrol(job windows.Handle, pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// ask cannot be gentle: Windows has no signal that every program takes as a request to end.
func (f family) ask()  { _ = windows.TerminateJobObject(f.job, 1) }
func (f family) kill() { _ = windows.CloseHandle(f.job) }
