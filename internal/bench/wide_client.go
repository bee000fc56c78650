package bench

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"sync"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/contract"
)

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

// callClient makes a step's request with the operation's typed method, so that the tour is written once.
// Operations that have none, such as relayed calls and streams, go through the client's HTTPClient.
func (v *visit) callClient(ctx context.Context, s step, key string) ([]byte, error) {
	client, err := agora.New(v.url, key, agora.WithHTTPClient(v.httpClient(s)))
	if err != nil {
		return nil, err
	}
	method, typed := typedMethods()[strings.ToLower(s.operation.OperationID)]
	if !typed {
		return v.sendWith(ctx, client.HTTPClient(), s, "")
	}
	request, err := http.NewRequestWithContext(ctx, s.verb, s.target, nil)
	if err != nil {
		return nil, err
	}
	contract.Load().Match(request)
	// A method takes its path's values, then any other parameters, then any body, then editors.
	args := []reflect.Value{reflect.ValueOf(client), reflect.ValueOf(ctx)}
	inPath := pathParameter.FindAllStringSubmatch(s.operation.Pattern, -1)
	for i := range method.Type.NumIn() - len(args) - 1 {
		arg := reflect.New(method.Type.In(len(args))).Elem()
		switch {
		case i < len(inPath):
			err = errors.Join(err, setText(arg, request.PathValue(inPath[i][1])))
		case arg.Kind() == reflect.Pointer:
			arg.Set(reflect.New(arg.Type().Elem()))
			err = errors.Join(err, setQuery(arg.Elem(), request.URL.Query()))
		default:
			err = errors.Join(err, json.Unmarshal([]byte(s.body), arg.Addr().Interface()))
		}
		args = append(args, arg)
	}
	if err != nil {
		return nil, err
	}
	results := method.Func.Call(args)
	if err, _ := results[len(results)-1].Interface().(error); err != nil || len(s.saves) == 0 {
		return nil, err
	}
	return json.Marshal(results[0].Interface())
}

// typedMethods are the client's methods that decode their replies, by their names in lower case.
var typedMethods = sync.OnceValue(func() map[string]reflect.Method {
	methods := map[string]reflect.Method{}
	for method := range reflect.TypeFor[*agora.Client]().Methods() {
		if method.Type.IsVariadic() && method.Type.Out(0) != reflect.TypeFor[*http.Response]() {
			methods[strings.ToLower(method.Name)] = method
		}
	}
	return methods
})

func setQuery(params reflect.Value, query url.Values) (err error) {
	for field, value := range params.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("form"), ","); query.Has(name) {
			err = errors.Join(err, setText(value, query.Get(name)))
		}
	}
	return err
}

// setText reads text as a string, or else as a number or a boolean.
func setText(value reflect.Value, text string) error {
	if json.Unmarshal([]byte(`"`+text+`"`), value.Addr().Interface()) == nil {
		return nil
	}
	return json.Unmarshal([]byte(text), value.Addr().Interface())
}
