package otel

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strconv"
)

// partialSuccess is what a collector says of a request that it took only in part.
type partialSuccess struct {
	rejected uint64
	reason   string
}

// err is a refusal, since OTLP forbids sending the rejected part again.
func (p partialSuccess) err() error {
	if p.rejected == 0 {
		return nil
	}
	return refusal{understood{fmt.Errorf("it rejected %d of the records: %.200q", p.rejected, p.reason)}}
}

// readPartialSuccess takes a body that it cannot read for a whole success, as the status said.
func readPartialSuccess(protocol string, body []byte) partialSuccess {
	const grpcFrameBytes = 5
	switch protocol {
	case protocolJSON:
		return readPartialJSON(body)
	case protocolGRPC:
		body = body[min(grpcFrameBytes, len(body)):]
	}
	_, partial := protoField(body, 1)
	rejected, _ := protoField(partial, 1)
	_, reason := protoField(partial, 2)
	return partialSuccess{rejected, string(reason)}
}

func readPartialJSON(body []byte) partialSuccess {
	var response struct {
		PartialSuccess struct {
			RejectedSpans, RejectedLogRecords, RejectedDataPoints json.Number
			ErrorMessage                                          string
		}
	}
	if json.Unmarshal(body, &response) != nil {
		return partialSuccess{}
	}
	p := response.PartialSuccess
	count := cmp.Or(p.RejectedSpans, p.RejectedLogRecords, p.RejectedDataPoints)
	rejected, _ := strconv.ParseUint(count.String(), 10, 64)
	return partialSuccess{rejected, p.ErrorMessage}
}

// protoField finds a varint or a run of bytes in a message that holds only such fields.
func protoField(message []byte, number uint64) (varint uint64, content []byte) {
	for len(message) > 0 {
		key, keySize := binary.Uvarint(message)
		value, valueSize := binary.Uvarint(message[max(keySize, 0):])
		if keySize <= 0 || valueSize <= 0 {
			break
		}
		message = message[keySize+valueSize:]
		switch wireType := key & 7; {
		case wireType == wireVarint:
			varint, content = value, nil
		case wireType == wireBytes && value <= uint64(len(message)):
			varint, content, message = 0, message[:value], message[value:]
		default:
			return 0, nil
		}
		if key>>3 == number {
			return varint, content
		}
	}
	return 0, nil
}
