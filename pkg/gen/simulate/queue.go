package simulate

// queue is a list that grows at its back, and is mostly taken from its front.
type queue[T any] struct {
	items []T
	first int
}

func (q *queue[T]) all() []T    { return q.items[q.first:] }
func (q *queue[T]) empty() bool { return q.first == len(q.items) }
func (q *queue[T]) front() *T   { return &q.items[q.first] }
func (q *queue[T]) back() *T    { return &q.items[len(q.items)-1] }
func (q *queue[T]) dropFront()  { q.first++ }
func (q *queue[T]) dropBack()   { q.items = q.items[:len(q.items)-1] }

func (q *queue[T]) push(item T) {
	// Once half of a full slice has been taken, its room is used again.
	if len(q.items) == cap(q.items) && q.first > len(q.items)/2 {
		q.items, q.first = q.items[:copy(q.items, q.all())], 0
	}
	q.items = append(q.items, item)
}

// server is an Allocated server that holds several matches.
type server struct {
	// age counts the servers that were allocated before this one.
	age, playing int
}

// oldestFirst is a heap of servers.
type oldestFirst []*server

func (h oldestFirst) Len() int           { return len(h) }
func (h oldestFirst) Less(i, j int) bool { return h[i].age < h[j].age }
func (h oldestFirst) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *oldestFirst) Push(item any)     { *h = append(*h, item.(*server)) }

func (h *oldestFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
