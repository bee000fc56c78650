package app

import (
	"errors"
	"net"
	"syscall"
)

// tryBind reports why address could not be listened on. It does not listen, which would take a proxy's connections and reset them.
func tryBind(address string) error {
	wanted, err := net.ResolveTCPAddr("tcp", address)
	if err != nil || wanted.Zone != "" { // only net knows a zone's number
		return err
	}
	family, at := syscall.AF_INET, syscall.Sockaddr(&syscall.SockaddrInet4{Port: wanted.Port})
	if ip := wanted.AddrPort().Addr().Unmap(); ip.Is4() {
		at = &syscall.SockaddrInet4{Port: wanted.Port, Addr: ip.As4()}
	} else if ip.Is6() && !ip.IsUnspecified() {
		family, at = syscall.AF_INET6, &syscall.SockaddrInet6{Port: wanted.Port, Addr: ip.As16()}
	}
	socket, err := syscall.Socket(family, syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	return errors.Join(syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1), syscall.Bind(socket, at), syscall.Close(socket))
}
