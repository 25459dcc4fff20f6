package manifest

import (
	"crypto/ed25519"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func testKey(seed byte) (ed25519.PrivateKey, ed25519.PublicKey) {
	key := ed25519.NewKeyFromSeed(slices.Repeat([]byte{seed}, ed25519.SeedSize))
	return key, key.Public().(ed25519.PublicKey)
}

func sample() Manifest {
	return Manifest{Format, Product, "1.2.3", []Binary{{"linux/amd64", "ccdial", 5, "ab"}}}
}

func TestEitherBuiltInKeyVerifies(t *testing.T) {
	_, retired := testKey(1)
	key, spare := testKey(2)
	keys, err := ParseKeys(FormatKey(retired) + ", " + FormatKey(spare))
	if err != nil {
		t.Fatal(err)
	}
	file, _ := sample().Sign(key)
	if got, err := Verify(file, keys); err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, keys := range [][]ed25519.PublicKey{nil, {retired}} {
		if _, err := Verify(file, keys); err == nil {
			t.Errorf("verified with %d other keys", len(keys))
		}
	}
}

func TestSignedButUnfit(t *testing.T) {
	key, public := testKey(1)
	for want, spoil := range map[string]func(*Manifest){
		"too new":         func(m *Manifest) { m.Format++ },
		`for "other"`:     func(m *Manifest) { m.Product = "other" },
		"not of the form": func(m *Manifest) { m.Version = "1.2.3-rc1" },
	} {
		m := sample()
		spoil(&m)
		file, _ := m.Sign(key)
		if _, err := Verify(file, []ed25519.PublicKey{public}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNewer(t *testing.T) {
	ascending := strings.Fields("0.0.1 0.9.0 0.10.0 1.0.0 1.0.9 1.0.10 10.0.0")
	for i, a := range ascending {
		for j, b := range ascending {
			if Newer(a, b) != (i > j) {
				t.Errorf("Newer(%s, %s) is %t", a, b, i <= j)
			}
		}
	}
	for _, invalid := range []string{"", "devel", "v2.0.0", "2.0", "2.0.0.0", "2.00.0", "+2.0.0", "99999999999.0.0"} {
		if Newer(invalid, "1.0.0") || Newer("1.0.0", invalid) {
			t.Errorf("%q is comparable", invalid)
		}
	}
}

// FuzzVerify checks that no file but the signed one yields a manifest. Its seeds
// are that file with each byte changed, and cut at each byte.
func FuzzVerify(f *testing.F) {
	key, public := testKey(1)
	signed, _ := sample().Sign(key)
	for i := range signed {
		changed := slices.Clone(signed)
		changed[i] ^= 1
		f.Add(changed)
		f.Add(signed[:i])
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if m, err := Verify(file, []ed25519.PublicKey{public}); err == nil && !reflect.DeepEqual(m, sample()) {
			t.Errorf("accepted %q", file)
		}
	})
}
