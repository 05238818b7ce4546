//go:build containers && linux

// Command game is the containers suite's game server. It talks to Agones's SDK sidecar over HTTP, and to players over
// UDP. Its image sets BUILD, whose ending says how the game misbehaves.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

func main() {
	build := os.Getenv("BUILD")
	_, behaviour, _ := strings.Cut(build, "-")
	log.Println("starting build", build)
	switch behaviour {
	case "crashes":
		log.Fatal("the map is missing")
	case "burns":
		go burn()
		go burn()
	case "idles":
	default:
		go play(build, behaviour)
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	<-stop
}

func burn() {
	for data := make([]byte, 1<<16); ; {
		bytes.ToUpper(data)
	}
}

func play(build, behaviour string) {
	socket, err := net.ListenPacket("udp", ":7777")
	if err != nil {
		log.Fatal(err)
	}
	go serve(socket, build)
	for sdk(http.MethodPost, "ready", new(any)) != nil {
		time.Sleep(200 * time.Millisecond)
	}
	log.Println("ready")
	switch behaviour {
	case "crashes-late":
		time.AfterFunc(20*time.Second, func() { log.Fatal("the world is corrupt") })
	case "exits":
		time.AfterFunc(3*time.Second, func() { log.Println("nothing to do"); os.Exit(0) })
	case "leaks":
		time.AfterFunc(3*time.Second, func() { log.Println(len(bytes.Repeat([]byte{1}, 1<<30))) })
	case "sends-no-pings":
		return
	}
	for range time.Tick(time.Second) {
		var server struct {
			Meta struct{ Labels map[string]string } `json:"object_meta"`
		}
		_ = sdk(http.MethodPost, "health", new(any))
		if sdk(http.MethodGet, "gameserver", &server) == nil && server.Meta.Labels["fleetgen/draining"] == "true" {
			log.Println("draining, as asked:", sdk(http.MethodPost, "shutdown", new(any)))
		}
	}
}

// serve answers "build" and "config" with what the server runs. It sends any other message back.
func serve(socket net.PacketConn, build string) {
	for buffer := make([]byte, 100); ; {
		size, player, err := socket.ReadFrom(buffer)
		if err != nil {
			log.Fatal(err)
		}
		answer := buffer[:size]
		switch string(answer) {
		case "build":
			answer = []byte(build)
		case "config":
			answer, _ = os.ReadFile("/etc/game/game.ini")
		}
		_, _ = socket.WriteTo(answer, player)
	}
}

func sdk(method, path string, answer any) error {
	address := "http://127.0.0.1:" + os.Getenv("AGONES_SDK_HTTP_PORT") + "/" + path
	request, err := http.NewRequest(method, address, strings.NewReader("{}"))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", path, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}
