package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

type inputResponse struct {
	Answers []struct {
		Values []string `json:"values"`
		Note   string   `json:"note"`
	} `json:"answers"`
	Cancelled bool `json:"cancelled"`
}

// requestInput puts the agent's questions to one of iCode's clients. Those do
// not say that they take the request, so the only way to know is to send it.
func (a asker) requestInput(ctx context.Context, asked ports.Question) ports.Answer {
	questions := each(asked.Form.Fields, func(field ports.FormField) object {
		options := each(field.Options, func(option ports.FormOption) object {
			return object{"label": option.Label, "description": option.Description}
		})
		return object{"question": field.Question, "header": field.Header, "multiSelect": field.MultiSelect, "options": options}
	})
	response, err := requestExtension[inputResponse](ctx, a.session.out.client, "_chrys/request_input",
		a.session.out.signed(object{"requestId": asked.ID, "callerName": asked.Agent, "questions": questions}))
	if err != nil || response.Cancelled {
		return unanswered(err)
	}
	answer := ports.Answer{Verdict: ports.AllowOnce}
	for _, given := range response.Answers {
		answer.Choices = append(answer.Choices, ports.Choice(given))
	}
	return answer
}

func unanswered(err error) ports.Answer {
	if err == nil {
		return ports.Answer{Reason: "The user dismissed them."}
	}
	text, code := clientError(err)
	if code == rpcMethodNotFound || errors.Is(err, errDropped) {
		return ports.Answer{Reason: "The user's editor cannot show questions, so they have seen none. " +
			"Do not call this tool again: put them, with their options, in your reply."}
	}
	return ports.Answer{Reason: "The user's editor failed to show them: " + text + "."}
}

// elicit puts the questions as a standard form. One with options gets a second
// property, for an answer in the user's own words or a note.
func (a asker) elicit(ctx context.Context, asked ports.Question) ports.Answer {
	properties := map[string]sdk.ElicitationPropertySchema{}
	for i, field := range asked.Form.Fields {
		main, other := propertyNames(i)
		if properties[main] = property(field); len(field.Options) > 0 {
			properties[other] = sdk.ElicitationPropertySchema{String: &sdk.ElicitationPropertySchemaString{Title: new("Another answer, or a note")}}
		}
	}
	message := asked.Agent + " has questions."
	if len(asked.Form.Fields) == 1 {
		message = asked.Form.Fields[0].Question
	}
	response, err := sdk.SendRequest[sdk.CreateElicitationResponse](a.session.out.client.conn, ctx,
		sdk.ClientMethodElicitationCreate,
		sdk.CreateElicitationRequest{Form: &sdk.CreateElicitationForm{
			Message:         message,
			RequestedSchema: sdk.ElicitationSchema{Type: sdk.ElicitationSchemaTypeObject, Properties: properties},
			Session:         &sdk.ElicitationSessionScope{SessionId: a.session.out.id},
		}})
	if err != nil || response.Accept == nil {
		return unanswered(err)
	}
	answer := ports.Answer{Verdict: ports.AllowOnce}
	for i := range asked.Form.Fields {
		main, other := propertyNames(i)
		picked, own := texts(response.Accept.Content[main]), texts(response.Accept.Content[other])
		choice := ports.Choice{Values: picked, Note: strings.Join(own, " ")}
		if len(picked) == 0 {
			choice = ports.Choice{Values: own}
		}
		answer.Choices = append(answer.Choices, choice)
	}
	return answer
}

func propertyNames(index int) (main, other string) {
	main = fmt.Sprint("question_", index+1)
	return main, main + "_other"
}

func property(field ports.FormField) sdk.ElicitationPropertySchema {
	title := new(cmp.Or(field.Header, field.Question))
	var description *string
	if field.Header != "" {
		description = &field.Question
	}
	var options []sdk.EnumOption
	for _, option := range field.Options {
		options = append(options, sdk.EnumOption{Const: option.Label, Title: option.Label, Description: optional(option.Description)})
	}
	if field.MultiSelect && options != nil {
		items := sdk.MultiSelectItems{Titled: &sdk.TitledMultiSelectItems{AnyOf: options}}
		return sdk.ElicitationPropertySchema{Array: &sdk.ElicitationPropertySchemaArray{Title: title, Description: description, Items: items}}
	}
	return sdk.ElicitationPropertySchema{String: &sdk.ElicitationPropertySchemaString{Title: title, Description: description, OneOf: options}}
}

func texts(value sdk.ElicitationContentValue) []string {
	switch {
	case value.StringArray != nil:
		return *value.StringArray
	case value.String != nil && strings.TrimSpace(string(*value.String)) != "":
		return []string{string(*value.String)}
	}
	return nil
}
