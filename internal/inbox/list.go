package inbox

import (
	"cmp"
	"context"
	"fmt"
	"time"
	"uuid"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/agora/agora/gen/db"
)

const (
	defaultPageSize = 50
	maxPageSize     = 100
	maxPageBytes    = 8 << 20

	pageTokenFormat = "%d_%s" // the last task's time in microseconds, and its id
)

// list returns a page of the caller's tasks, latest change first. A page of large tasks ends early.
func (e *exchange) list(ctx context.Context, request *a2a.ListTasksRequest) (*a2a.ListTasksResponse, error) {
	query, err := e.listQuery(request)
	if err != nil {
		return nil, err
	}
	if err := e.Store.InboxTaskExpire(ctx, expiredNote, e.Target.ID); err != nil {
		return nil, err
	}
	list := &a2a.ListTasksResponse{Tasks: []*a2a.Task{}, PageSize: query.PageSize}
	query.PageSize++
	found, err := e.Store.InboxTaskPage(ctx, query)
	if err != nil {
		return nil, err
	}
	var ids []uuid.UUID
	var size int
	for i, row := range found {
		if i == list.PageSize || size > maxPageBytes {
			list.NextPageToken = fmt.Sprintf(pageTokenFormat, found[i-1].UpdatedAt.UnixMicro(), found[i-1].ID)
			break
		}
		ids, size, list.TotalSize = append(ids, row.ID), size+row.Size, row.Total
	}
	tasks, err := e.Store.InboxTaskGetMany(ctx, ids)
	for _, task := range tasks {
		if !request.IncludeArtifacts {
			task.Result = nil
		}
		view, err := forCaller(&task, request.HistoryLength)
		if err != nil {
			return nil, err
		}
		list.Tasks = append(list.Tasks, view)
	}
	return list, err
}

func (e *exchange) listQuery(request *a2a.ListTasksRequest) (db.InboxTaskPageParams, error) {
	query := db.InboxTaskPageParams{
		CallerID: e.CallerID, AgentID: e.Target.ID, ContextID: request.ContextID, State: string(request.Status),
		Since: *cmp.Or(request.StatusTimestampAfter, &time.Time{}), BeforeTime: time.Now().AddDate(1, 0, 0), PageSize: cmp.Or(request.PageSize, defaultPageSize),
	}
	for ours, theirs := range states {
		if theirs == request.Status {
			query.State = string(ours)
		}
	}
	if query.PageSize < 1 || query.PageSize > maxPageSize {
		return query, refusal(a2a.ErrInvalidParams, "pageSize must be 1 to %d", maxPageSize)
	}
	if request.PageToken != "" {
		var micros int64
		var id a2a.TaskID
		_, err := fmt.Sscanf(request.PageToken, pageTokenFormat, &micros, &id)
		if err != nil || micros < 0 || micros > query.BeforeTime.UnixMicro() || parseID(id) == uuid.Nil() {
			return query, refusal(a2a.ErrInvalidParams, "pageToken is not a nextPageToken from this list")
		}
		query.BeforeTime, query.BeforeID = time.UnixMicro(micros), parseID(id)
	}
	return query, cmp.Or(checkID("contextId", request.ContextID), checkHistoryLength(request.HistoryLength))
}
