# Installs one release of ccdial on Windows: .\install.ps1 [FOLDER]. The default folder is
# ~\.local\bin. The download must have the SHA-256 written below, and must run.

# All is inside a block, so that a script cut off in a pipe does nothing, and one that is piped
# into Invoke-Expression leaves the session as it was.
& {
  param([string] $Folder = (Join-Path $HOME '.local\bin'))
  $ErrorActionPreference = 'Stop'
  $ProgressPreference = 'SilentlyContinue' # the bar slows a download in Windows PowerShell 5.1

  $binaries = @{
    # The release command puts each platform's line here.
  }
  # A 32-bit PowerShell has the machine's own processor in the first variable.
  $processor = $env:PROCESSOR_ARCHITEW6432
  if (-not $processor) { $processor = $env:PROCESSOR_ARCHITECTURE }
  $platform = "windows/$processor".ToLowerInvariant()
  if (-not $binaries.ContainsKey($platform)) { throw "this release has no binary for $platform" }
  $url, $sha256 = $binaries[$platform]

  $Folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Folder)
  $target = Join-Path $Folder 'ccdial.exe'
  if (Test-Path -LiteralPath $target -PathType Container) { throw "$target is a folder" }
  [void] [IO.Directory]::CreateDirectory($Folder)
  $stage = Join-Path $Folder ".ccdial.install-$PID.exe"
  $old = Join-Path $Folder ".ccdial.old-$PID.exe"
  try {
    $download = Invoke-WebRequest -Uri $url -UseBasicParsing -TimeoutSec 600
    [IO.File]::WriteAllBytes($stage, $download.RawContentStream.ToArray())
    if ((Get-FileHash -LiteralPath $stage -Algorithm SHA256).Hash -ne $sha256) {
      throw 'the download does not have the SHA-256 of this release'
    }
    $version = & $stage version
    if ($LASTEXITCODE -ne 0) { throw 'the new binary cannot run here' }

    # Windows lets a running program be renamed, and not replaced.
    if ([IO.File]::Exists($target)) { [IO.File]::Move($target, $old) }
    try {
      [IO.File]::Move($stage, $target)
    } catch {
      if ([IO.File]::Exists($old)) { [IO.File]::Move($old, $target) }
      throw
    }
    Remove-Item -LiteralPath $old -Force -ErrorAction SilentlyContinue
  } finally {
    Remove-Item -LiteralPath $stage -Force -ErrorAction SilentlyContinue
  }

  "Installed $version as $target"
  if (($env:PATH -split [IO.Path]::PathSeparator) -notcontains $Folder) { "Add $Folder to your PATH." }
} @args
