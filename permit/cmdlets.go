package permit

import "strings"

// A cmdlet is what Claude Code knows of one of PowerShell's commands. All names are in lower
// case, and each list has spaces between its items.
type cmdlet struct {
	name    string
	aliases string // not all that PowerShell has: curl, wget, sc and sort are programs too

	readOnly bool // it needs no rule, if its parameters are switches or values below
	accepted bool // acceptEdits mode needs no rule for it
	runsCode bool // no rule with a pattern allows it

	access       access // what it does with its paths, which are all its positional arguments
	takesAddress bool   // but for the first
	paths        string // the parameters that take a path, besides pathParameters

	anyParameter bool // it is read-only with all of them

	switches string // the parameters without a value
	values   string // and those with one
	// Of the parameters that Claude Code knows, these keep a command from being read-only.
	otherSwitches, otherValues string
}

// The parameters that all cmdlets have, and those of all that take paths.
const (
	commonSwitches = "verbose debug"
	commonValues   = "erroraction ea warningaction informationaction progressaction errorvariable " +
		"warningvariable informationvariable outvariable outbuffer pipelinevariable"
	pathParameters = "path literalpath pspath lp"

	filters       = "filter include exclude"
	writeSwitches = "force whatif confirm passthru"
)

var cmdlets = [...]cmdlet{
	{name: "get-childitem", aliases: "ls dir gci", readOnly: true, access: reads,
		switches: "recurse force name directory file hidden readonly system", values: filters + " depth attributes",
		otherSwitches: "followsymlink"},
	{name: "get-content", aliases: "cat type gc", readOnly: true, access: reads,
		switches: "raw", values: "totalcount head tail encoding delimiter readcount",
		otherSwitches: "wait force asbytestream", otherValues: filters + " first last stream"},
	{name: "get-item", aliases: "gi", readOnly: true, access: reads,
		switches: "force", values: "stream", otherValues: filters},
	{name: "get-itemproperty", aliases: "gp", readOnly: true, access: reads, values: "name"},
	{name: "get-filehash", readOnly: true, access: reads, values: "algorithm"},
	{name: "get-acl", readOnly: true, access: reads, switches: "audit", values: filters},
	{name: "format-hex", readOnly: true, access: reads, values: "encoding count offset"},
	{name: "test-path", readOnly: true, access: reads,
		switches: "isvalid", values: filters + " pathtype newerthan olderthan"},
	{name: "resolve-path", aliases: "rvpa", readOnly: true, access: reads, switches: "relative"},
	{name: "convert-path", readOnly: true, access: reads},
	{name: "select-string", aliases: "sls", readOnly: true, access: reads,
		switches: "simplematch casesensitive quiet list notmatch allmatches raw noemphasis",
		values:   "pattern encoding context", otherValues: "include exclude"},
	{name: "set-location", aliases: "cd sl chdir", readOnly: true, access: reads, switches: "passthru"},
	{name: "push-location", aliases: "pushd", readOnly: true, access: reads, switches: "passthru"},
	{name: "pop-location", aliases: "popd", readOnly: true, switches: "passthru"},

	{name: "set-content", accepted: true, access: writes,
		switches: writeSwitches + " nonewline asbytestream", values: filters + " value encoding"},
	{name: "add-content", aliases: "ac", accepted: true, access: writes,
		switches: writeSwitches + " nonewline asbytestream", values: filters + " value encoding"},
	{name: "clear-content", aliases: "clc", accepted: true, access: writes,
		switches: writeSwitches, values: filters},
	{name: "remove-item", aliases: "rm del ri rd rmdir erase", accepted: true, access: writes,
		switches: writeSwitches + " recurse", values: filters},
	{name: "new-item", aliases: "ni mkdir md", access: writes,
		switches: writeSwitches, values: "itemtype type value", paths: "name"},
	{name: "copy-item", aliases: "cp copy cpi", access: writes,
		switches: writeSwitches + " recurse container", values: filters, paths: "destination"},
	{name: "move-item", aliases: "mv move mi", access: writes,
		switches: writeSwitches, values: filters, paths: "destination"},
	{name: "rename-item", aliases: "ren rni", access: writes, switches: writeSwitches, values: "newname"},
	{name: "set-item", aliases: "si", access: writes, switches: writeSwitches, values: filters + " value"},
	{name: "out-file", access: writes, paths: "filepath",
		switches: writeSwitches + " append noclobber nonewline", values: "encoding width inputobject"},
	{name: "tee-object", aliases: "tee", access: writes, paths: "filepath",
		switches: "append", values: "variable encoding inputobject"},
	{name: "export-csv", access: writes,
		switches: writeSwitches + " append noclobber notypeinformation", values: "delimiter encoding inputobject"},
	{name: "export-clixml", access: writes,
		switches: writeSwitches + " noclobber", values: "depth encoding inputobject"},
	{name: "expand-archive", access: writes, paths: "destinationpath", switches: writeSwitches},
	{name: "compress-archive", access: writes, paths: "destinationpath",
		switches: writeSwitches + " update", values: "compressionlevel"},
	{name: "invoke-webrequest", aliases: "iwr", access: writes, takesAddress: true,
		paths: "outfile infile", switches: webSwitches, values: webValues},
	{name: "invoke-restmethod", aliases: "irm", access: writes, takesAddress: true,
		paths: "outfile infile", switches: webSwitches, values: webValues},

	{name: "get-location", aliases: "pwd gl", readOnly: true},
	{name: "get-date", readOnly: true, values: "date format uformat", switches: "asutc"},
	{name: "get-random", readOnly: true, values: "minimum maximum count"},
	{name: "get-host", readOnly: true},
	{name: "get-alias", readOnly: true, values: "name definition"},
	{name: "get-history", aliases: "h history", readOnly: true, values: "id count"},
	{name: "get-psdrive", readOnly: true, values: "name psprovider"},
	{name: "get-timezone", readOnly: true, switches: "listavailable"},
	{name: "get-computerinfo", readOnly: true},
	{name: "get-member", aliases: "gm", readOnly: true, values: "name membertype", switches: "static force"},
	{name: "get-unique", readOnly: true, switches: "asstring"},
	{name: "write-output", aliases: "echo write", readOnly: true,
		switches: "noenumerate", values: "inputobject"},
	{name: "write-host", readOnly: true,
		switches: "nonewline", values: "object separator foregroundcolor backgroundcolor"},
	{name: "start-sleep", aliases: "sleep", readOnly: true, values: "seconds milliseconds"},
	{name: "join-path", readOnly: true, values: "path childpath additionalchildpath"},
	{name: "split-path", readOnly: true,
		switches: "parent leaf leafbase extension qualifier noqualifier isabsolute", values: "path"},
	{name: "select-object", aliases: "select", readOnly: true, anyParameter: true},
	{name: "sort-object", readOnly: true, anyParameter: true},
	{name: "where-object", aliases: "where ?", readOnly: true, anyParameter: true},
	{name: "group-object", readOnly: true, anyParameter: true},
	{name: "measure-object", aliases: "measure", readOnly: true, anyParameter: true},
	{name: "format-table", aliases: "ft", readOnly: true, anyParameter: true},
	{name: "format-list", aliases: "fl", readOnly: true, anyParameter: true},
	{name: "convertto-json", readOnly: true, switches: "compress asarray enumsasstrings", values: "depth"},
	{name: "convertfrom-json", readOnly: true, switches: "ashashtable noenumerate", values: "depth"},
	{name: "convertto-csv", readOnly: true, switches: "notypeinformation", values: "delimiter"},
	{name: "out-string", readOnly: true, switches: "stream nonewline", values: "width"},
	{name: "out-host", readOnly: true},
	{name: "out-null", readOnly: true},

	{name: "invoke-expression", aliases: "iex", runsCode: true},
	{name: "invoke-command", aliases: "icm", runsCode: true},
	{name: "invoke-item", aliases: "ii", runsCode: true},
	{name: "invoke-wmimethod", runsCode: true},
	{name: "invoke-cimmethod", runsCode: true},
	{name: "foreach-object", aliases: "foreach %", runsCode: true},
	{name: "import-module", aliases: "ipmo", runsCode: true},
	{name: "install-module", runsCode: true},
	{name: "update-module", runsCode: true},
	{name: "save-module", runsCode: true},
	{name: "install-script", runsCode: true},
	{name: "add-type", runsCode: true},
	{name: "new-object", runsCode: true},
	{name: "set-alias", aliases: "sal", runsCode: true},
	{name: "new-alias", aliases: "nal", runsCode: true},
	{name: "set-variable", aliases: "sv", runsCode: true},
	{name: "new-variable", aliases: "nv", runsCode: true},
	{name: "start-job", aliases: "sajb", runsCode: true},
	{name: "start-threadjob", runsCode: true},
	{name: "register-scheduledtask", runsCode: true},
	{name: "register-scheduledjob", runsCode: true},

	{name: "start-process", aliases: "saps start"},
	{name: "get-process", aliases: "ps gps"},
	{name: "stop-process", aliases: "kill spps"},
	{name: "set-itemproperty", aliases: "sp"},
}

const (
	webSwitches = "usebasicparsing skipcertificatecheck skiphttperrorcheck passthru"
	webValues   = "uri method body contenttype headers useragent timeoutsec maximumredirection"
)

// cmdletOf returns the cmdlet that a command's name stands for, or the zero cmdlet.
func cmdletOf(name string) cmdlet {
	name = strings.ToLower(name)
	if hasFolder(name) {
		name = plainName(name)
	}
	for i := range cmdlets {
		if known := &cmdlets[i]; known.name == name || listed(known.aliases, name) {
			return *known
		}
	}
	return cmdlet{}
}

// CmdletNamed returns the cmdlet, in lower case, that Claude Code takes a name or an alias for, or "".
func CmdletNamed(name string) string { return cmdletOf(name).name }

func listedInAny(word string, lists ...string) bool {
	for _, list := range lists {
		if listed(list, word) {
			return true
		}
	}
	return false
}

func (c cmdlet) takesPath(parameter string) bool {
	return c.access != 0 && listedInAny(parameter, pathParameters, c.paths)
}

func (c cmdlet) takesValue(parameter string) bool {
	return listedInAny(parameter, commonValues, c.values, c.otherValues)
}

func (c cmdlet) isSwitch(parameter string) bool {
	return listedInAny(parameter, commonSwitches, c.switches, c.otherSwitches)
}

// isHarmless reports whether a parameter, spelled in full, leaves a command read-only.
func (c cmdlet) isHarmless(parameter string) bool {
	isListed := listedInAny(parameter, commonSwitches, commonValues, c.switches, c.values)
	return c.anyParameter || isListed || c.takesPath(parameter)
}
