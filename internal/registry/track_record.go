package registry

import (
	"context"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/store"
)

const trackedCalls = 1000

func (s *Service) trackRecord(ctx context.Context, agentID uuid.UUID) (*api.TrackRecord, error) {
	row, err := s.Store.TrackRecord(ctx, agentID, trackedCalls)
	if err != nil {
		return &api.TrackRecord{}, store.OrMissing(err, nil)
	}
	record := &api.TrackRecord{Calls: row.Calls, DistinctCallers: row.Callers, LastCalledAt: new(store.TimeOf(row.LastID))}
	if row.Finished > 0 {
		record.SuccessRate, record.MedianLatencyMs = new(float64(row.Succeeded)/float64(row.Finished)), &row.MedianLatencyMs
	}
	return record, nil
}
