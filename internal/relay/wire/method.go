// Package wire reads, from A2A JSON-RPC traffic, the few fields that the relay acts on. It changes nothing.
package wire

// Action is what a method does, whatever its version calls it.
type Action int

// The actions.
const (
	Send Action = iota
	UseTask
	ListTasks
	ConfigurePush
	GetExtendedCard
)

// Method is an A2A method.
type Method struct {
	Name    string
	Action  Action
	Streams bool
}

// Legacy reports whether the method is from before A2A 1.0.
func (m *Method) Legacy() bool { return m.Name[0] >= 'a' }

var methods = func() map[string]*Method {
	byName := map[string]*Method{}
	add := func(action Action, streams bool, names ...string) {
		for _, name := range names {
			byName[name] = &Method{name, action, streams}
		}
	}
	add(Send, false, "SendMessage", "message/send", "tasks/send")
	add(Send, true, "SendStreamingMessage", "message/stream", "tasks/sendSubscribe")
	add(UseTask, false, "GetTask", "tasks/get", "CancelTask", "tasks/cancel")
	add(UseTask, true, "SubscribeToTask", "tasks/resubscribe")
	add(ListTasks, false, "ListTasks", "tasks/list")
	add(GetExtendedCard, false, "GetExtendedAgentCard", "agent/getAuthenticatedExtendedCard")
	add(ConfigurePush, false,
		"CreateTaskPushNotificationConfig", "GetTaskPushNotificationConfig", "DeleteTaskPushNotificationConfig",
		"ListTaskPushNotificationConfigs", "ListTaskPushNotificationConfig",
		"tasks/pushNotificationConfig/set", "tasks/pushNotificationConfig/get", "tasks/pushNotificationConfig/list",
		"tasks/pushNotificationConfig/delete", "tasks/pushNotification/set", "tasks/pushNotification/get")
	return byName
}()
