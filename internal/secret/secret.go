// Package secret derives every key that Agora needs from the one server secret.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
)

// Secret is the server secret: AGORA_SECRET, or the one generated in the data folder.
type Secret []byte

// Derive returns 32 bytes that serve one purpose and reveal nothing about the others.
func (s Secret) Derive(purpose string) []byte {
	mac := hmac.New(sha256.New, s)
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

// Seal encrypts plain so that it opens only for the same purpose.
func (s Secret) Seal(purpose string, plain []byte) []byte {
	return s.cipher(purpose).Seal(nil, nil, plain, nil)
}

// Open reverses Seal.
func (s Secret) Open(purpose string, sealed []byte) ([]byte, error) {
	return s.cipher(purpose).Open(nil, nil, sealed, nil)
}

func (s Secret) cipher(purpose string) cipher.AEAD {
	// Neither call can fail on a 32-byte AES key.
	block, _ := aes.NewCipher(s.Derive("seal:" + purpose))
	gcm, _ := cipher.NewGCMWithRandomNonce(block)
	return gcm
}
