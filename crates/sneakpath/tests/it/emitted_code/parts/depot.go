package depot

import "time"

const serial = 41

type Size int

const (
	SizeSmall Size = iota
	SizeExtraLarge
)

type Parcel struct {
	Size   Size
	weight *uint8
}

type Ticket struct{ slot int }

type Depot struct {
	Parcels  map[int]Parcel
	Reserved map[*Ticket]int
	until    time.Time
}

func New() *Depot { return &Depot{Parcels: map[int]Parcel{}, Reserved: map[*Ticket]int{}} }

func (d *Depot) First() (Parcel, bool)         { return d.Find(1) }
func (d *Depot) Store(slot int, parcel Parcel) { d.Parcels[slot] = parcel }
func (d *Depot) Serial() int64                 { return serial }
func (d *Depot) IsSerial(number int64) bool    { return number == serial }
func (d *Depot) Count(sizes map[Size]int) int  { return 10*sizes[SizeExtraLarge] + len(sizes) }
func (d *Depot) Rows(slot int) [][]int         { return [][]int{{slot}, {1, slot}} }
func (d *Depot) Pause()                        { d.until = time.Now().Add(2 * time.Second) }
func (d *Depot) PausedFor() time.Duration      { return max(time.Until(d.until), 0) }

func (d *Depot) Find(slot int) (Parcel, bool) {
	parcel, isHeld := d.Parcels[slot]
	return parcel, isHeld
}

func (d *Depot) Reserve(slot int) *Ticket {
	ticket := &Ticket{slot}
	d.Reserved[ticket] = slot
	return ticket
}

func (d *Depot) Redeem(ticket *Ticket) *int {
	if _, isHeld := d.Reserved[ticket]; !isHeld {
		return nil
	}
	delete(d.Reserved, ticket)
	return &ticket.slot
}

func (d *Depot) OrZero(slot *int) int {
	if slot == nil {
		return 0
	}
	return *slot
}

func (d *Depot) Weigh(parcels ...Parcel) (sum int) {
	for _, parcel := range parcels {
		if parcel.weight != nil {
			sum += int(*parcel.weight)
		}
	}
	return sum
}
