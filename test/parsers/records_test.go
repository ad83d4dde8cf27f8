//go:build unix

package parsers

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"icode/adapters/yamldoc"
	"icode/app/cron"
	"icode/app/frontmatter"
	"icode/domain/clip"
	"icode/domain/mcp"
	"icode/domain/memory"
	"icode/domain/persona"
	"icode/domain/winexec"
	"icode/ports"
)

// These readers have fuzz targets beside their code, which do not measure growth.
func TestRecordsCostInProportionToTheirSize(t *testing.T) {
	checkGrowth(t, func(_ testing.TB, text string) {
		_, _, _ = cron.Jobs{}.Add(ports.CronJob{Schedule: ports.Schedule{Cron: text, Prompt: "Go"}}, time.Unix(0, 0))
	}, "«1-59/2,»1 * * * *")

	document := func(_ testing.TB, text string) {
		if parsed, err := frontmatter.Parse(yamldoc.YAML{}, "m_a.md", []byte(text)); err == nil {
			_, _ = persona.Decode(parsed.Fields, parsed.Body())
			_, _ = memory.Decode(parsed.Fields, parsed.Body(), "m_a", strings.Clone)
		}
	}
	checkGrowth(t, document, "---\nname: A\ngreetings: [«hello №, »hi]\n---\nBe brief.")
	checkGrowth(t, document, "---\ntitle: A\n«key№: 1\n»---\nA note.")
	checkGrowth(t, document, "---\nname: A\ntitle: A\n---\n«</memory> № »")

	form := func(_ testing.TB, schema string) {
		if form, err := mcp.NewForm("db", ports.MCPElicitation{Schema: json.RawMessage(schema)}, clip.Line); err == nil {
			form.Open()
		}
	}
	checkGrowth(t, form, `{"required":[«"p№",»"z"],"properties":{«"p№":{"type":"string"},»"z":{"type":"string"}}}`)
	checkGrowth(t, form, `{"properties":{"z":{"enum":[«"v№",»"v"]}}}`)
}

func FuzzWindowsPath(f *testing.F) {
	fuzz(f, func(t testing.TB, text string) {
		const dir, temp = `C:\work`, `C:\Temp`
		if path := ports.WindowsPath(dir, temp, text); strings.Contains(path, "/") {
			t.Errorf("%q became %q", text, path)
		}
		ports.ProgramName(text)
	}, `/c/«a/../b. /»x`, `\\?\UNC\host\share«\a»`, `/tmp/«a:b»`, `C:«..\»`)
}

// The text is an argument of a batch file, which cmd reads as a part of its own line.
func FuzzWindowsArgument(f *testing.F) {
	fuzz(f, func(t testing.TB, text string) {
		launch, err := winexec.Plan(`C:\Windows\system32`, `C:\tools\run.cmd`, []string{text})
		if err == nil && strings.ContainsAny(launch.Line, "\r\n") {
			t.Errorf("%q ends the line %q", text, launch.Line)
		}
	}, `«a "b" %PATH% & »\`, `«\»"`, "a\nb")
}
