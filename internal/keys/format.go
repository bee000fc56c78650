package keys

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/tyler-smith/go-bip39/wordlists"
)

// Prefix starts every API key.
const Prefix = "oag_"

const wordsPerKey = 6

func generate() string {
	var random [2 * wordsPerKey]byte
	_, _ = rand.Read(random[:]) // never fails
	words := make([]string, wordsPerKey)
	for i := range words {
		// 2,048 divides 65,536, so every word is as likely as the others.
		words[i] = wordlists.English[int(binary.BigEndian.Uint16(random[2*i:]))%len(wordlists.English)]
	}
	return Prefix + strings.Join(words, "_")
}

func hash(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}
