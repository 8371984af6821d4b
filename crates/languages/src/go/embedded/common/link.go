package driver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"syscall"
)

// The launcher has moved the protocol here, away from what the program reads and prints.
const requestsDescriptor, repliesDescriptor = 3, 4

// link carries lines of JSON from and to Sneakpath.
type link struct {
	requests *bufio.Reader
	replies  *os.File
	// line is that of the last request, and reply is reused for each reply.
	line, reply []byte
}

func openLink() *link {
	syscall.CloseOnExec(requestsDescriptor)
	syscall.CloseOnExec(repliesDescriptor)
	return &link{
		requests: bufio.NewReader(os.NewFile(requestsDescriptor, "requests")),
		replies:  os.NewFile(repliesDescriptor, "replies"),
	}
}

// read exits if there are no more requests.
func (l *link) read(request interface{}) {
	var err error
	if l.line, err = l.requests.ReadBytes('\n'); err != nil {
		os.Exit(0)
	}
	decode(l.line, request)
}

func (l *link) send(reply data) {
	l.reply = append(appendJSON(l.reply[:0], reply), '\n')
	if _, err := l.replies.Write(l.reply); err != nil {
		os.Exit(1)
	}
}

func decode(text []byte, into interface{}) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		refuse("a request cannot be read: %v", err)
	}
}
