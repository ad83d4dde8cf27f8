package jsonfile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"icode/ports"
)

const indent = "  "

// Add appends a member to the object under a key at the top of a document,
// and makes that object if need be. All else stays as written.
func Add(file, text, key, name string, value any) (string, error) {
	top, object, err := objectUnder(file, text, key)
	if err == nil {
		err = appendMember(object, name, value, 2)
	}
	if err != nil {
		return "", err
	}
	return string(top.Pack()), nil
}

// Remove takes a member, named in any letter case, out of the object under a key. The comments around it stay.
func Remove(file, text, key, name string) (rest string, found bool) {
	top, object, err := objectUnder(file, text, key)
	if err != nil {
		return "", false
	}
	named := func(member hujson.ObjectMember) bool { return strings.EqualFold(nameOf(member), name) }
	i := slices.IndexFunc(object.Members, named)
	if i < 0 {
		return "", false
	}
	gone, after := object.Members[i], &object.AfterExtra
	if i+1 < len(object.Members) {
		after = &object.Members[i+1].Name.BeforeExtra
	}
	*after = joined(gone.Name.BeforeExtra, joined(gone.Value.AfterExtra, *after))
	if i > 0 && i+1 == len(object.Members) { // a gap after the last value would bring a trailing comma
		last := &object.Members[i-1].Value
		*after, last.AfterExtra = joined(last.AfterExtra, *after), nil
	}
	object.Members = slices.Delete(object.Members, i, i+1)
	return string(top.Pack()), true
}

// joined puts the comments of one gap, if it has any, before another gap.
func joined(first, second hujson.Extra) hujson.Extra {
	comments := bytes.TrimRight(first, " \t\n")
	if len(comments) == 0 {
		return second
	}
	if !bytes.HasPrefix(second, []byte("\n")) { // or a line comment would swallow what follows
		return slices.Concat(comments, []byte("\n"), second)
	}
	return slices.Concat(comments, second)
}

func objectUnder(file, text, key string) (hujson.Value, *hujson.Object, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}"
	}
	top, err := parse(file, text)
	outer, isObject := top.Value.(*hujson.Object)
	if err != nil {
		return top, nil, err
	}
	if isObject && top.Find("/"+key) == nil {
		err = appendMember(outer, key, struct{}{}, 1)
	}
	if found := top.Find("/" + key); found != nil {
		if object, ok := found.Value.(*hujson.Object); ok {
			return top, object, err
		}
	}
	return top, nil, ports.Node{File: file}.Errorf("the file has no %s object", key)
}

func appendMember(object *hujson.Object, name string, value any, depth int) error {
	margin := strings.Repeat(indent, depth)
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	member := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}}
	var err error
	if member.Value, err = hujson.Parse(append([]byte(" "), bytes.TrimSpace(out.Bytes())...)); err != nil {
		return err
	}
	member.Name.BeforeExtra, member.Value.AfterExtra = joined(object.AfterExtra, hujson.Extra("\n"+margin)), nil
	// A brace stays where it was written, so that removing the member gives the old file.
	if len(object.Members) == 0 || len(bytes.TrimSpace(object.AfterExtra)) > 0 {
		object.AfterExtra = hujson.Extra("\n" + margin[len(indent):])
	}
	object.Members = append(object.Members, member)
	return nil
}
