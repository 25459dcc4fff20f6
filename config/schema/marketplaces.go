package schema

// marketplaceSource is an entry of the lists that allow or block marketplaces.
var marketplaceSource = Field{Label: "Source", Type: Object, Tag: "source", Variants: marketplaceSources}

// marketplaceSources are the kinds of place that a marketplace can come from.
var marketplaceSources = []Field{
	{Name: "github", Label: "GitHub", Type: Object, Fields: []Field{
		sourceKind,
		{Name: "repo", Label: "Repository", Type: Text, Required: true, Cost: VoidsParent,
			Help: "As owner/name."},
		sourceRef, sourcePath, sourceSparse, sourceSkipLFS,
	}},
	{Name: "git", Label: "Git", Type: Object, Fields: []Field{
		sourceKind,
		{Name: "url", Label: "URL", Type: Text, Required: true, Cost: VoidsParent,
			Help: "As git clone takes it."},
		sourceRef, sourcePath, sourceSparse, sourceSkipLFS,
	}},
	{Name: "url", Label: "URL", Type: Object, Fields: []Field{
		sourceKind,
		{Name: "url", Label: "URL", Type: Text, Required: true, Cost: VoidsParent,
			Check: absoluteURL, Help: "Of a marketplace.json."},
		{Name: "headers", Label: "Headers", Type: Object, Cost: VoidsParent, Each: vitalText},
		{Name: "headersHelper", Label: "Headers command", Type: Text, Cost: VoidsParent},
	}},
	{Name: "npm", Label: "npm", Type: Object, Fields: []Field{
		sourceKind,
		{Name: "package", Label: "Package", Type: Text, Check: notEmpty, Required: true,
			Cost: VoidsParent},
		{Name: "version", Label: "Version", Type: Text, Cost: VoidsParent},
		{Name: "registry", Label: "Registry", Type: Text, Cost: VoidsParent, Check: webURL},
	}},
	{Name: "file", Label: "File", Type: Object, Fields: []Field{
		sourceKind,
		{Name: "path", Label: "Path", Type: Text, Required: true, Cost: VoidsParent,
			Help: "Of a marketplace.json."},
	}},
	{Name: "directory", Label: "Folder", Type: Object, Fields: []Field{
		sourceKind,
		{Name: "path", Label: "Path", Type: Text, Required: true, Cost: VoidsParent},
	}},
	{Name: "skills-dir", Label: "Skills folder", Type: Object, Fields: []Field{
		sourceKind,
	}},
	{Name: "hostPattern", Label: "Host pattern", Type: Object, Fields: []Field{
		sourceKind,
		{Name: "hostPattern", Label: "Pattern", Type: Text, Required: true, Cost: VoidsParent,
			Help: "A regular expression."},
	}},
	{Name: "pathPattern", Label: "Path pattern", Type: Object, Fields: []Field{
		sourceKind,
		{Name: "pathPattern", Label: "Pattern", Type: Text, Required: true, Cost: VoidsParent,
			Help: "A regular expression."},
	}},
	{Name: "settings", Label: "Listed here", Type: Object, Fields: []Field{
		sourceKind,
		sourceName,
		{Name: "plugins", Label: "Plugins", Type: List, Required: true, Cost: VoidsParent,
			Check: pluginsWithSources},
		{Name: "owner", Label: "Owner", Type: Object, Cost: VoidsParent, Fields: []Field{
			sourceName,
			{Name: "email", Label: "Email", Type: Text, Cost: VoidsParent},
			{Name: "url", Label: "URL", Type: Text, Cost: VoidsParent},
		}},
	}},
}

var (
	sourceKind = Field{Name: "source", Label: "Kind", Type: Text, Required: true, Cost: VoidsParent}
	sourceName = Field{Name: "name", Label: "Name", Type: Text, Required: true, Cost: VoidsParent,
		Check: notEmpty}
	sourceRef    = Field{Name: "ref", Label: "Branch or tag", Type: Text, Cost: VoidsParent}
	sourcePath   = Field{Name: "path", Label: "Path in the repository", Type: Text, Cost: VoidsParent}
	sourceSparse = Field{Name: "sparsePaths", Label: "Sparse paths", Type: List, Cost: VoidsParent,
		Each: vitalText}
	sourceSkipLFS = Field{Name: "skipLfs", Label: "Skip LFS", Type: Switch, Cost: VoidsParent}
)
