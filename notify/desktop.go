package notify

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"ccdial/internal/proc"
)

func showOnDesktop(alert Alert, channel Channel) error {
	variables, command := desktopCommand(runtime.GOOS, alert, channel)
	_, err := output(5*time.Second, variables, command...)
	return err
}

// desktopCommand returns the system's way of showing an alert. The text is
// always an argument or a variable, never part of a script.
func desktopCommand(system string, alert Alert, channel Channel) (variables, command []string) {
	switch system {
	case "darwin":
		display := "display notification (item 2 of argv) with title (item 1 of argv)"
		if channel.Sound {
			display += ` sound name "default"`
		}
		return nil, []string{
			"osascript", "-e", "on run argv", "-e", display, "-e", "end run", alert.Title, alert.Body,
		}

	case "windows":
		return []string{
			"CCDIAL_TITLE=" + alert.Title,
			"CCDIAL_BODY=" + alert.Body,
			"CCDIAL_SILENT=" + strconv.FormatBool(!channel.Sound),
			"CCDIAL_URGENCY=" + string(channel.Urgency),
		}, []string{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", toastScript}
	}

	hint := "--hint=boolean:suppress-sound:true"
	if channel.Sound {
		hint = "--hint=string:sound-name:message-new-instant"
	}
	// notify-send expands backslashes in the body, and the server reads markup.
	body := strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(alert.Body)
	urgency := "--urgency=" + string(channel.Urgency)
	return nil, []string{"notify-send", "--app-name=ccdial", urgency, hint, "--", alert.Title, body}
}

// Windows shows a toast only for a registered application, so it borrows
// PowerShell's identity.
const toastScript = `$ErrorActionPreference = 'Stop'; ` +
	`$manager = [Windows.UI.Notifications.ToastNotificationManager, ` +
	`Windows.UI.Notifications, ContentType = WindowsRuntime]; ` +
	`$xml = $manager::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02); ` +
	`$lines = $xml.GetElementsByTagName('text'); ` +
	`$lines.Item(0).InnerText = $env:CCDIAL_TITLE; ` +
	`$lines.Item(1).InnerText = $env:CCDIAL_BODY; ` +
	`$audio = $xml.CreateElement('audio'); ` +
	`$audio.SetAttribute('silent', $env:CCDIAL_SILENT); ` +
	`[void]$xml.DocumentElement.AppendChild($audio); ` +
	`if ($env:CCDIAL_URGENCY -eq 'critical') { $xml.DocumentElement.SetAttribute('duration', 'long') }; ` +
	`$manager::CreateToastNotifier(` +
	`'{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe')` +
	`.Show([Windows.UI.Notifications.ToastNotification]::new($xml))`

// output runs a helper program, which must not hold a hook up for long.
func output(limit time.Duration, variables []string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(cmd.Environ(), variables...)
	result, err := proc.Run(context.Background(), cmd, proc.Options{MaxTime: limit})
	switch {
	case err == nil:
		return result.Stdout, nil
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not installed", command[0])
	case errors.Is(err, proc.ErrTimeLimit):
		return "", fmt.Errorf("%s did not answer in %v", command[0], limit)
	case result.Stderr != "":
		return "", fmt.Errorf("%s: %s", command[0], plain(result.Stderr, maxBody))
	}
	return "", fmt.Errorf("%s: %w", command[0], err)
}
