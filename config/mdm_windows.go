package config

import "golang.org/x/sys/windows/registry"

const policyKey = `SOFTWARE\Policies\ClaudeCode`

// systemPolicies lists the machine's policy in the registry, then the user's.
func systemPolicies(Places) []devicePolicy {
	machine := func() ([]byte, error) { return readPolicy(registry.LOCAL_MACHINE) }
	user := func() ([]byte, error) { return readPolicy(registry.CURRENT_USER) }
	return []devicePolicy{
		{channel: Device, path: `HKLM\` + policyKey, read: machine},
		{channel: UserRegistry, path: `HKCU\` + policyKey, read: user},
	}
}

func readPolicy(hive registry.Key) ([]byte, error) {
	key, err := registry.OpenKey(hive, policyKey, registry.QUERY_VALUE)
	if err != nil {
		return nil, err
	}
	defer key.Close()
	settings, _, err := key.GetStringValue("Settings")
	if err != nil {
		return nil, err
	}
	return []byte(settings), nil
}
